package stdlib

// What the standard library does to memory. Names are qualified by package name, not by path.
const (
	// ReadOnlyMethods leave their receiver as other users of it see it.
	ReadOnlyMethods Patterns = `sync.Mutex.* sync.RWMutex.* sync.Locker.* sync.Once.* sync.Pool.* sync.Cond.* sync.WaitGroup.*
		regexp.Regexp.[^LU]* regexp.Regexp.LiteralPrefix strings.Replacer.* base32.Encoding.* base64.Encoding.*
		time.Location.* time.Time.Add* log.Logger.[^S]* slog.Logger.* template.Template.Execute* template.Template.Lookup
		url.URL.[^U]* url.Userinfo.* net.IPNet.* elliptic.* rsa.* ecdsa.* ecdh.* mldsa.* os.File.* embed.FS.* runtime.Func.*
		reflect.Value.Addr* reflect.Type.* netip.Addr.Next token.FileSet.Position* token.FileSet.File
		list.Element.* list.List.Front list.List.Back ring.Ring.Next ring.Ring.Prev ring.Ring.Do
		*.String *.Error *.Len *.Cap *.Size *.Bytes *.Name *.Load *.Range *.Value *.Level *.Lookup *.Clone *.Equal
		*.Marshal* *.Sum* *.BlockSize *.ReadAt *.At *.*At *.Bounds *.ColorModel *.Opaque *.PixOffset *.Unwrap
		binary.*.* jsontext.*.Options jsontext.*.*putOffset jsontext.*.Stack*`
	// ReadOnlyPackages are packages whose types describe things and are seldom changed.
	ReadOnlyPackages Patterns = "ast dwarf http mail pkix slog token types x509"
	// MutatorNames name the methods that change those, and interfaces, maps and slices.
	MutatorNames Patterns = `Set* Add Add[^r]* Append[CR]* Del Remove* Insert Clear Grow Swap Sort Push Pop Reset Seed Seek
		Handle HandleFunc Read* Write* Unread* Unmarshal* Int63 Uint64 XORKeyStream CryptBlocks`

	WritesFirstArgument Patterns = `sort.Slice sort.SliceStable sort.Ints sort.Strings sort.Float64s slices.Sort slices.SortFunc
		slices.SortStableFunc slices.Reverse slices.Delete* slices.Insert slices.Replace slices.Compact* maps.DeleteFunc
		maps.Insert atomic.Add* atomic.And* atomic.Or* atomic.Store* atomic.Swap* atomic.CompareAndSwap* binary.Put*
		binary.*.Put* binary.Encode utf8.EncodeRune *.Read *.ReadAt big.Int.FillBytes flag.FlagSet.*Var reflect.Swapper`
	WritesLastArgument Patterns = `*.Unmarshal *.Decoder.Decode binary.Read binary.Decode fmt.[FS]scan* errors.As io.ReadFull
		subtle.ConstantTimeCopy`

	// ReturnsAlias functions return memory of their receiver or first argument.
	ReturnsAlias Patterns = `reflect.ValueOf reflect.Indirect reflect.NewAt reflect.Value.Elem reflect.Value.Field* reflect.Value.Index
		reflect.Value.MapIndex reflect.Value.Addr reflect.Value.Slice* reflect.Value.Interface reflect.Value.Bytes
		reflect.Value.Unsafe* reflect.Value.Pointer atomic.Load* atomic.*.Load sync.Map.Load* list.* ring.* bytes.Buffer.Bytes
		bytes.NewBuffer bytes.Trim* bytes.Cut* slices.Clip slices.Grow sort.Reverse unique.Handle.Value weak.Pointer.Value`
	// ReturnsSubslices functions return a list of parts of their first argument.
	ReturnsSubslices Patterns = "bytes.Split* bytes.Fields* bytes.Lines slices.Chunk"
	// StoresInContainer functions put their last argument in a container, and LoadsFromContainer functions return what it holds.
	StoresInContainer  Patterns = "sync.Pool.Put sync.Map.*Store sync.Map.*Swap atomic.[PV]*.Store atomic.[PV]*.*Swap context.WithValue"
	LoadsFromContainer Patterns = "sync.Pool.Get sync.Map.Load* sync.Map.Swap atomic.[PV]*.Load atomic.[PV]*.Swap context.Context.Value"
	// ReturnsStatefulFunc functions return functions whose calls are seen by later ones.
	ReturnsStatefulFunc Patterns = "iter.Pull* context.WithCancel* context.WithDeadline* context.WithTimeout*"
	// DefersCallback functions keep a function argument for a later call.
	DefersCallback Patterns = "sync.OnceFunc sync.OnceValue* runtime.AddCleanup http.ServeMux.* flag.FlagSet.*Func json.*Func"
	// ReturnsGlobal functions return a part of the state variable of their package.
	ReturnsGlobal Patterns = "log.Default flag.Lookup expvar.Get"
)
