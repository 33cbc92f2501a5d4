function unfold(node) {
	for (let d = node?.closest("details"); d; d = d.parentElement.closest("details")) d.open = true;
}

const filter = document.getElementById("filter");
const cards = [...document.querySelectorAll(".card")].map(card => ({
	card,
	text: (card.children[0].textContent + " " + card.children[1].textContent).toLowerCase(),
}));

// Only the first matches are unfolded, since a short filter can match thousands.
function applyFilter() {
	const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
	let matches = 0;
	for (const {card, text} of cards) {
		card.hidden = !words.every(word => text.includes(word));
		if (words.length > 0 && !card.hidden && ++matches <= 60) unfold(card);
	}
	for (const fold of document.querySelectorAll(".group, .group details")) {
		fold.hidden = !fold.querySelector(".card:not([hidden])");
	}
}

// A link may lead into a folded part, or to a card that the filter hides.
function reveal(hash) {
	const target = document.getElementById(hash.slice(1));
	if (target?.hidden) {
		filter.value = "";
		applyFilter();
	}
	unfold(target);
	target?.scrollIntoView();
}

filter.hidden = cards.length === 0;
filter.addEventListener("input", applyFilter);
addEventListener("click", event => event.target.hash && reveal(event.target.hash));
addEventListener("hashchange", () => reveal(location.hash));
if (location.hash) reveal(location.hash);
