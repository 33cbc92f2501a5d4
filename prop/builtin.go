package prop

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"reflect"
	"sync"
	"time"
)

var (
	byteType      = reflect.TypeFor[byte]()
	timeType      = reflect.TypeFor[time.Time]()
	locationType  = reflect.TypeFor[*time.Location]()
	errorType     = reflect.TypeFor[error]()
	contextType   = reflect.TypeFor[context.Context]()
	bufferType    = reflect.TypeFor[*bytes.Buffer]()
	waitGroupType = reflect.TypeFor[*sync.WaitGroup]()
	readerType    = reflect.TypeFor[*Reader]()
	writerType    = reflect.TypeFor[*Writer]()
	anyTypes      = []reflect.Type{
		reflect.TypeFor[int](), reflect.TypeFor[string](), reflect.TypeFor[bool](),
		reflect.TypeFor[float64](), reflect.TypeFor[int64](), reflect.TypeFor[uint8](),
	}

	errDrawn = errors.New("drawn error")
)

// buildKnown draws v if its type needs more than its kind tells.
func (s *Source) buildKnown(v reflect.Value) bool {
	switch t := v.Type(); t {
	case timeType:
		v.Set(valueOf(s.drawTime()))
	case locationType:
		location := s.drawLocation()
		v.Set(valueOf(location))
		s.reproducer.bindName(v, formatLocation(time.Unix(0, 0).In(location)))
	case waitGroupType:
		wg := new(sync.WaitGroup)
		wg.Add(1 << 20) // the callee may call Done
		v.Set(valueOf(wg))
		s.reproducer.bindName(v, "func() *sync.WaitGroup { wg := new(sync.WaitGroup); wg.Add(1 << 20); return wg }()")
	case readerType.Elem():
		v.Set(valueOf(*s.drawReader()))
	case writerType.Elem():
		v.Set(valueOf(*s.drawWriter()))
	default:
		if t.PkgPath() != "net" || t.Name() != "IPNet" { // importing net would slow every build
			return t.Kind() == reflect.Struct && t.PkgPath() == "sync"
		}
		ip, mask := s.drawNetwork()
		v.FieldByName("IP").SetBytes(ip)
		v.FieldByName("Mask").SetBytes(mask)
	}
	return true
}

// drawNetwork draws an IPv4 or IPv6 network as net.ParseCIDR returns it.
func (s *Source) drawNetwork() (ip, mask []byte) {
	size := OneOf(s, 4, 16)
	ones := Between(s, 0, 8*size)
	for i := range size {
		mask = append(mask, ^(byte(0xff) >> min(max(ones-8*i, 0), 8)))
		ip = append(ip, Between[byte](s, 0, 0xff)&mask[i])
	}
	return ip, mask
}

func (s *Source) buildInterface(v reflect.Value) {
	switch t := v.Type(); {
	case t.NumMethod() == 0 && s.observer != nil && s.buildComposite(v):
	case t.NumMethod() == 0:
		v.Set(s.draw(anyTypes[s.chooseIndex(len(anyTypes), oneOf(&s.rng, 0, 1, s.below(len(anyTypes))))]))
	case t == errorType:
		v.Set(valueOf(errDrawn))
	case t == contextType:
		ctx, code := s.drawContextValues(s.execution.Context(), "context.Background()")
		if s.chooseBool(s.percent(10)) {
			done, cancel := context.WithCancel(ctx)
			cancel()
			ctx, code = done, "func() context.Context { ctx, cancel := context.WithCancel("+code+"); cancel(); return ctx }()"
		}
		v.Set(valueOf(ctx))
		s.reproducer.bindName(v, code)
	case readerType.Implements(t):
		v.Set(valueOf(s.drawReader()))
	case writerType.Implements(t):
		v.Set(valueOf(s.drawWriter()))
	case bufferType.Implements(t):
		v.Set(valueOf(bytes.NewBuffer(s.drawText(ofBytes))))
	default:
		reject("nothing makes a value of type %v", t)
	}
}

func (s *Source) buildChan(v reflect.Value) {
	t := v.Type()
	values := s.draw(reflect.SliceOf(t.Elem()))
	capacity := values.Len() + 1024
	if t.ChanDir() == reflect.RecvDir {
		capacity = values.Len()
	}
	c := reflect.MakeChan(reflect.ChanOf(reflect.BothDir, t.Elem()), capacity)
	for i := range values.Len() {
		c.Send(values.Index(i))
	}
	closing := ""
	if t.ChanDir() == reflect.RecvDir && (t.Elem() != timeType || s.timeline == nil) { // a ticker never closes its channel
		c.Close()
		closing = "close(c); "
	}
	v.Set(c.Convert(t))
	if r := s.reproducer; r != nil {
		r.bindName(v, fmt.Sprintf("func() %s { c := make(%s, %d); for _, v := range %s { c <- v }; %sreturn c }()",
			r.typeName(t), r.typeName(c.Type()), capacity, r.formatLiteral(values, true), closing))
	}
}
