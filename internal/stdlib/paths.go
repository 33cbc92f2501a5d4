package stdlib

// The functions whose first argument is a path, by what they do with it. Those of MovesFile take two.
var (
	UsesDirectory = parseNames(`os.Mkdir os.MkdirAll os.MkdirTemp os.CreateTemp os.ReadDir os.DirFS os.OpenRoot os.OpenInRoot os.CopyFS
		io/ioutil.ReadDir io/ioutil.Temp* path/filepath.Walk path/filepath.WalkDir`)
	ReadsFile = parseNames(`os.Open os.ReadFile os.Stat os.Lstat io/ioutil.ReadFile archive/zip.OpenReader
		text/template.ParseFiles html/template.ParseFiles`)
	WritesFile = parseNames(`os.Create os.OpenFile os.WriteFile os.Remove os.RemoveAll os.Truncate os.Chmod os.Chtimes io/ioutil.WriteFile`)
	MovesFile  = parseNames(`os.Rename os.Link os.Symlink`)
)

var (
	// KeepsPath return their first argument, or one that differs little from it.
	KeepsPath = parseNames(`path/filepath.Abs path/filepath.Clean path/filepath.EvalSymlinks path/filepath.FromSlash path/filepath.Base
		path.Clean path.Base os.ExpandEnv strings.Trim* strings.Replace* strings.ToLower`)
	// LoadsFile are how code learns what a file or a directory holds.
	LoadsFile = parseNames(`os.ReadFile os.ReadDir os.File.Read* os.File.Seek os.File.Stat os.Root.ReadFile io.ReadAll io.ReadFull io/ioutil.Read*
		bufio.NewScanner bufio.NewReader* fmt.Fscan* encoding/binary.Read encoding/gob.NewDecoder encoding/json.NewDecoder encoding/xml.NewDecoder encoding/csv.NewReader path/filepath.Glob path/filepath.Walk*`)
)
