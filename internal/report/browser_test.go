package report

import (
	"encoding/json"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/randgen/randgen/internal/guided"
	"github.com/randgen/randgen/prop/engine"
)

const markup = `</script></style></title></pre></svg>"'><img src=/image><script>document.title="ran"</script>{{.}}&lt;<!--`

// reader uses the page in a frame as a person would, and writes down what it sees.
const reader = `<!DOCTYPE html><link rel="icon" href="data:,"><pre id="seen"></pre>
<script>
function read(frame) {
	const page = frame.contentDocument, all = q => [...page.querySelectorAll(q)];
	const cards = () => all(".card").filter(e => e.checkVisibility());
	const seen = {
		Title: page.title,
		Elements: all("script, img").length,
		Line: all(".code div")[0].textContent,
		Report: all(".finding pre")[0].textContent,
		First: cards()[0].querySelector("h4").textContent,
		Bars: all(".card svg")[0].querySelector(".up").getBBox().height > 0,
		Overflows: page.documentElement.scrollWidth > frame.clientWidth,
		Unfolded: cards().length,
	};
	const filter = page.getElementById("filter");
	filter.value = "N > 997";
	filter.dispatchEvent(new Event("input"));
	seen.Filtered = cards().map(e => e.querySelector("h4").textContent);
	cards()[0].querySelector("a").click();
	const line = page.querySelector(":target"), top = line.getBoundingClientRect().top;
	seen.Followed = line.checkVisibility() && 0 < top && top < frame.clientHeight ? line.textContent : "out of view";
	all(".code .mark")[500].click();
	seen.Returned = page.querySelector(":target").checkVisibility() && page.querySelector(":target h4").textContent;
	document.getElementById("seen").textContent = JSON.stringify(seen);
}
</script>
<iframe src="/report" width="400" height="700" onload="read(this)"></iframe>`

func TestInBrowser(t *testing.T) {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not on PATH")
	}
	run := runOf(t, "// "+markup+"\n"+conditions(1000))
	pkg := &run.Packages[0]
	run.Command, pkg.Program.Package.Path, pkg.Notes = markup, markup, []string{markup}
	pkg.Skipped = []guided.Skip{{Test: markup, Reason: markup}}
	pkg.Failures = []guided.Failure{{Test: engine.TestInfo{Name: markup}, Failure: &engine.Failure{Message: markup}, At: pkg.Reach[0].Position}}
	first := &pkg.Reach[0]
	first.Condition, first.Func, first.Closest, first.Advice = markup, markup, markup, markup
	pages := map[string]string{"/": reader, "/report": mustRender(t, run)}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if pages[r.URL.Path] == "" {
			t.Errorf("the page asked for %s", r.URL)
		}
		io.WriteString(w, pages[r.URL.Path])
	}))
	defer server.Close()

	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + t.TempDir(), "--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium does not start as root without it
	}
	dom, err := exec.CommandContext(t.Context(), chromium, append(args, server.URL)...).Output()
	notes := regexp.MustCompile(`<pre id="seen">(.+?)</pre>`).FindSubmatch(dom)
	if err != nil || notes == nil {
		t.Fatalf("chromium: %v\n%s", err, dom)
	}

	type view struct {
		Title, Line, Report, First, Followed, Returned string
		Elements, Unfolded                             int
		Bars, Overflows                                bool
		Filtered                                       []string
	}
	var got view
	if err := json.Unmarshal([]byte(html.UnescapeString(string(notes[1]))), &got); err != nil {
		t.Fatal(err)
	}
	want := view{
		Title: "randgen: 1 failure", Elements: 1, Line: "// " + markup, Report: markup, First: markup,
		Bars: true, Unfolded: 2 * openCards, Filtered: []string{"n > 997"}, Followed: "\tif n > 997 {", Returned: "n > 500",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("in the browser (-want +got):\n%s", diff)
	}
}
