package harness

import (
	"math"
	"math/rand/v2"
	"time"
	_ "unsafe" // for go:linkname

	"zoo/arenamap"
	"zoo/auction"
	"zoo/beaconadv"
	"zoo/bitsplit"
	"zoo/brackets"
	"zoo/costbasis"
	"zoo/draftbox"
	"zoo/envelope"
	"zoo/eventring"
	"zoo/fdtable"
	"zoo/flowclass"
	"zoo/gridmove"
	"zoo/hexline"
	"zoo/hostkey"
	"zoo/humidity"
	"zoo/jobqueue"
	"zoo/kilnline"
	"zoo/lockerbank"
	"zoo/money"
	"zoo/multipart"
	"zoo/noisehist"
	"zoo/outbox"
	"zoo/peerbucket"
	"zoo/postage"
	"zoo/prefixint"
	"zoo/pricetape"
	"zoo/probeset"
	"zoo/receiptno"
	"zoo/rollup"
	"zoo/seatplan"
	"zoo/serialtag"
	"zoo/sizeclass"
	"zoo/smoother"
	"zoo/sockframe"
	"zoo/spanorder"
	"zoo/spriteinfo"
	"zoo/standings"
	"zoo/tillcount"
	"zoo/undostack"
	"zoo/uptime"
	"zoo/visitmark"
	"zoo/waitline"
	"zoo/walrecord"
	"zoo/worklist"
)

// These oracles are unexported in their packages.

//go:linkname splitKeySlow zoo/bitsplit.splitKeySlow
func splitKeySlow(a, b uint64) uint64

//go:linkname swellRef zoo/envelope.swellRef
func swellRef(phase uint32) uint16

//go:linkname classifyGeneric zoo/flowclass.classifyGeneric
func classifyGeneric(p flowclass.Packet) int

//go:linkname priceNaive zoo/postage.priceNaive
func priceNaive(grams int) (int, bool)

//go:linkname checkInvariants zoo/visitmark.(*Marks).checkInvariants
func checkInvariants(m *visitmark.Marks) error

// The harnesses follow from each case's signatures and oracle alone. They use
// none of its constants, and nothing from its trigger, bug or witness.
var cases = map[string]func(Source){
	// Crashes and hangs.
	"brackets": func(s Source) { brackets.Check(s.String(true)) },
	"costbasis": func(s Source) {
		costbasis.Combine(int32(s.Int(32)), int32(s.Int(32)), int32(s.Int(32)), int32(s.Int(32)))
	},
	"hexline":    func(s Source) { hexline.Line(uint32(s.Uint(32)), s.Bytes(true)) },
	"hostkey":    func(s Source) { hostkey.SortKey(s.String(true)) },
	"humidity":   func(s Source) { humidity.SaturationPressure(int32(s.Int(32))) },
	"multipart":  func(s Source) { multipart.Estimate(s.Int(64)) },
	"peerbucket": func(s Source) { peerbucket.Bucket(s.Bytes(false), s.Bytes(true)) },
	"spriteinfo": func(s Source) { spriteinfo.Sniff(s.Bytes(true)) },
	"walrecord":  func(s Source) { walrecord.Payload(s.Bytes(true)) },
	"rollup": func(s Source) {
		op := s.String(false)
		var samples []int32
		s.Each(func() { samples = append(samples, int32(s.Int(32))) })
		rollup.Reduce(op, samples)
	},
	"noisehist": func(s Source) {
		h := noisehist.NewHistogram()
		repeat(s, func() { h.Observe(s.Float()) }, func() { h.Median() })
	},
	"smoother": func(s Source) {
		f := smoother.NewFilter()
		repeat(s, func() { f.Feed(int32(s.Int(32))) }, func() { f.Level() })
	},
	"waitline": func(s Source) {
		q := waitline.NewQueue()
		repeat(s, func() { q.Enqueue(s.String(false)) }, func() { q.Dequeue() }, func() { q.Len() })
	},
	"probeset": func(s Source) {
		set, err := probeset.NewSet(size(s))
		if err != nil {
			return
		}
		var keys pool[uint64]
		repeat(s,
			func() {
				if k := keys.draw(s); set.Add(k) == nil {
					keys = append(keys, k)
				}
			},
			func() { set.Has(keys.draw(s)) },
			func() { set.Remove(keys.draw(s)) },
			func() { set.Len(); set.Cap() })
	},
	"beaconadv": func(s Source) { beaconadv.ReadAdvert(s.Bytes(true)) },
	"draftbox": func(s Source) {
		m := draftbox.NewMap()
		var ids pool[uint64]
		repeat(s,
			func() {
				id := ids.draw(s)
				m.Put(id, s.String(false))
				ids = append(ids, id)
			},
			func() { m.Get(ids.draw(s)) },
			func() { m.Delete(ids.draw(s)) },
			func() { m.Len(); m.Reserved() })
	},
	"kilnline": func(s Source) {
		q := kilnline.NewQueue()
		repeat(s,
			func() { q.Enqueue(kilnline.Job{Potter: s.String(false), Pieces: int(s.Int(64))}) },
			func() { q.Dequeue() }, q.Compact, func() { q.Len() })
	},
	"lockerbank": func(s Source) {
		b := lockerbank.NewBank(uint16(s.Uint(16)))
		var rentals pool[uint64] // the door above the pin
		repeat(s,
			func() {
				pin := s.Uint(32)
				if door, ok := b.Rent(uint32(pin)); ok {
					rentals = append(rentals, uint64(door)<<32|pin)
				}
			},
			func() { r := rentals.draw(s); b.Unlock(uint16(r>>32), uint32(r)) },
			func() { b.Vacant() })
	},
	"seatplan": func(s Source) {
		p, err := seatplan.NewPlan(size(s))
		if err != nil {
			return
		}
		repeat(s,
			func() { p.Book(size(s)) },
			func() { p.Book(int(s.Int(64))) },
			func() { p.Cancel(size(s)) },
			func() { p.Cancel(int(s.Int(64))) },
			func() { p.Seats(); p.Sold() })
	},

	// Round trips.
	"pricetape": func(s Source) {
		var want []float64
		s.Each(func() { want = append(want, s.Float()) })
		if tape, err := pricetape.EncodeTape(want); err == nil {
			got, err := pricetape.DecodeTape(tape)
			valid(err)
			equal("length", len(got), len(want))
			for i := range got {
				equal("round trip", math.Float64bits(got[i]), math.Float64bits(want[i]))
			}
		}
	},
	"serialtag": func(s Source) {
		want := s.Int(64)
		if tag, err := serialtag.EncodeSerial(want); err == nil {
			got, err := serialtag.DecodeSerial(tag)
			valid(err)
			equal("round trip", got, want)
		}
	},
	"money": func(s Source) {
		want := s.Int(64)
		got, err := money.ParseCents(money.FormatCents(want))
		valid(err)
		equal("round trip", got, want)
	},
	"prefixint": func(s Source) {
		want := s.Uint(64)
		if b, err := prefixint.EncodeUint(want); err == nil {
			got, err := prefixint.DecodeUint(b)
			valid(err)
			equal("round trip", got, want)
		}
	},
	"receiptno": func(s Source) {
		want := uint32(s.Uint(32))
		got, err := receiptno.ParseReceipt(receiptno.FormatReceipt(want))
		valid(err)
		equal("round trip", got, want)
	},
	"sockframe": func(s Source) {
		want := s.Bytes(true)
		got, err := sockframe.DecodeFrame(sockframe.EncodeFrame(want))
		valid(err)
		equal("round trip", string(got), string(want))
	},
	"uptime": func(s Source) {
		want := time.Duration(s.Int(64))
		if text, err := uptime.FormatUptime(want); err == nil {
			got, err := uptime.ParseUptime(text)
			valid(err)
			equal("round trip", got, want)
		}
	},

	// Reference twins.
	"bitsplit": func(s Source) {
		a, b := s.Uint(64), s.Uint(64)
		equal("SplitKey", bitsplit.SplitKey(a, b), splitKeySlow(a, b))
	},
	"envelope": func(s Source) {
		phase := uint32(s.Uint(32))
		equal("Swell", envelope.Swell(phase), swellRef(phase))
	},
	"flowclass": func(s Source) {
		p := flowclass.Packet{Proto: uint8(s.Uint(8)), DstPort: uint16(s.Uint(16)), Length: uint16(s.Uint(16))}
		equal("Classify", flowclass.Classify(p), classifyGeneric(p))
	},
	"postage": func(s Source) {
		grams := int(s.Int(64))
		got, ok := postage.Price(grams)
		want, wantOK := priceNaive(grams)
		equal("Price succeeded", ok, wantOK)
		equal("Price", got, want)
	},

	// Order laws.
	"spanorder": func(s Source) {
		order(spanorder.CompareSpans, func() spanorder.Span {
			return spanorder.Span{Start: s.Int(64), End: s.Int(64)}
		})
	},
	"standings": func(s Source) {
		order(standings.CompareEntries, func() standings.Entry {
			return standings.Entry{Player: s.String(false), Score: int32(s.Int(32))}
		})
	},

	// Aliasing.
	"gridmove": func(s Source) {
		draw := func() gridmove.Move {
			n := func() int32 { return int32(s.Int(32)) }
			return gridmove.Move{CC: n(), CR: n(), DC: n(), RC: n(), RR: n(), DR: n()}
		}
		x, y := draw(), draw()
		for _, op := range []func(z, x, y *gridmove.Move) *gridmove.Move{(*gridmove.Move).Sum, (*gridmove.Move).Chain} {
			want, twice := *op(new(gridmove.Move), &x, &y), *op(new(gridmove.Move), &x, &x)
			a, b, c := x, y, x
			equal("z is x", *op(&a, &a, &y), want)
			equal("z is y", *op(&b, &x, &b), want)
			equal("z is both", *op(&c, &c, &c), twice)
		}
	},

	// Directives.
	"auction": func(s Source) {
		shuffle := rand.New(rand.NewPCG(s.Uint(64), 0)).Shuffle
		var bids []auction.Bid
		s.Each(func() { bids = append(bids, auction.Bid{Bidder: s.Uint(64), Amount: s.Int(64)}) })
		want, wantOK := auction.Winner(bids)
		shuffle(len(bids), func(i, j int) { bids[i], bids[j] = bids[j], bids[i] })
		got, ok := auction.Winner(bids)
		equal("Winner succeeded", ok, wantOK)
		equal("Winner", got, want)
	},
	"sizeclass": func(s Source) {
		n := int(s.Int(64))
		if size, err := sizeclass.BlockSize(n); err == nil && size < n {
			fail("BlockSize(%d) = %d", n, size)
		}
	},

	// Invariants.
	"fdtable": func(s Source) {
		t := fdtable.NewTable()
		var fds pool[int]
		invariant(s, func() { valid(t.Validate()) },
			func() {
				if fd, err := t.Open(s.String(false)); err == nil {
					fds = append(fds, fd)
				}
			},
			func() { t.Name(fds.draw(s)) },
			func() { t.Close(fds.draw(s)) })
	},
	"tillcount": func(s Source) {
		t := tillcount.NewTill()
		invariant(s, func() { valid(t.Validate()) },
			func() { t.Ring(uint16(s.Uint(16))) },
			func() { t.Void() }, t.Park, func() { t.Pay() }, func() { t.Owed() })
	},
	"visitmark": func(s Source) {
		m := visitmark.NewMarks()
		invariant(s, func() { valid(checkInvariants(m)) },
			func() { m.Visit(size(s)) },
			func() { m.Visit(int(s.Int(64))) }, m.NextPass, func() { m.Visited() })
	},

	// Container models.
	"arenamap": func(s Source) {
		m, model := arenamap.NewMap(), map[int]string{}
		var keys pool[int]
		get := func(k int) {
			got, ok := m.Get(k)
			want, wantOK := model[k]
			equal("Get succeeded", ok, wantOK)
			equal("Get", got, want)
		}
		invariant(s, func() { equal("Len", m.Len(), len(model)) },
			func() {
				k, v := keys.draw(s), s.String(false)
				m.Put(k, v)
				model[k], keys = v, append(keys, k)
			},
			func() { get(keys.draw(s)) })
		for _, k := range keys {
			get(k)
		}
	},
	"eventring": func(s Source) {
		r, model := eventring.NewRing(), new(list[eventring.Event])
		container(s, model, r.Len, func() { model.popFront(r.Pop()) }, func() {
			e := eventring.Event{Code: uint16(s.Uint(16)), Arg: s.Int(64)}
			ok := r.Push(e)
			if equal("Push succeeded", ok, model.len() < r.Cap()); ok {
				model.pushBack(e)
			}
		})
	},
	"jobqueue": func(s Source) {
		q, model := jobqueue.NewQueue(), new(list[int])
		container(s, model, q.Len, func() { model.popFront(q.Dequeue()) }, func() {
			job := int(s.Int(64))
			ok := q.Enqueue(job)
			if equal("Enqueue succeeded", ok, model.len() < q.Cap()); ok {
				model.pushBack(job)
			}
		})
	},
	"outbox": func(s Source) {
		q, model := outbox.NewQueue(), new(list[string])
		container(s, model, q.Len, func() { model.popFront(q.Dequeue()) },
			func() { msg := s.String(false); q.Enqueue(msg); model.pushBack(msg) })
	},
	"undostack": func(s Source) {
		st, model := undostack.NewStack(), new(list[undostack.Edit])
		container(s, model, st.Len, func() { model.popBack(st.Pop()) }, func() {
			e := undostack.Edit{Offset: int(s.Int(64)), Text: s.String(false)}
			st.Push(e)
			model.pushBack(e)
		})
	},
	"worklist": func(s Source) {
		d, model := worklist.NewDeque[int](), new(list[int])
		container(s, model, d.Len, func() { model.popFront(d.PopFront()) },
			func() { v := int(s.Int(64)); d.PushBack(v); model.pushBack(v) },
			func() { v := int(s.Int(64)); d.PushFront(v); model.pushFront(v) },
			func() { model.popBack(d.PopBack()) })
	},
}
