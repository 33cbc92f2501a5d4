package engine

import (
	"encoding/binary"
	"os"
	"sync/atomic"
)

// A journal holds the case that is running, where the watchdog can read it while a call is stuck.
// A worker's journal is a file mapped into memory, which its parent reads after a crash.
type journal struct {
	words []uint64
	file  *os.File // unless nil, receives each word, on a system where it cannot be mapped
}

// The layout of a journal. The words from callsWord to spanCountWord are cleared for each case.
const (
	caseCountWord = iota
	statefulWord
	validCountWord // Summary.Valid of the current job
	stepWord
	callsWord
	calleeWord
	inArgumentWord
	workWord
	closingWord
	mayPanicWord // a call of panic on any goroutine is no failure
	filesWord    // the case has entered its directory
	deniedWord   // written by the parent
	choiceCountWord
	spanCountWord
	firstChoiceWord

	maxJournalLength = 1 << 18
	firstSpanWord    = firstChoiceWord + maxJournalLength
	journalWordCount = firstSpanWord + maxJournalLength
	spanFieldBits    = 20
)

// openJournal creates a worker's journal. Writing each word through is slow, so that is done only on demand.
func openJournal(path string, writeThrough bool) (*journal, error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	if err := file.Truncate(8 * journalWordCount); err != nil {
		return nil, err
	}
	if system.mapWords != nil {
		defer file.Close()
		words, err := system.mapWords(file, journalWordCount)
		return &journal{words: words}, err
	}
	j := &journal{words: make([]uint64, journalWordCount)}
	if writeThrough {
		j.file = file
		return j, nil
	}
	return j, file.Close()
}

// readJournal reads the journal of a worker that has ended. One that was never written is empty.
func readJournal(path string) *journal {
	data, _ := os.ReadFile(path)
	j := &journal{words: make([]uint64, journalWordCount)}
	for i := range min(len(data)/8, journalWordCount) {
		j.words[i] = binary.NativeEndian.Uint64(data[8*i:])
	}
	return j
}

func (j *journal) load(index int) uint64 { return atomic.LoadUint64(&j.words[index]) }

func (j *journal) store(index int, word uint64) {
	if j == nil {
		return
	}
	atomic.StoreUint64(&j.words[index], word)
	if j.file != nil {
		_, _ = j.file.WriteAt(binary.NativeEndian.AppendUint64(nil, word), 8*int64(index)) // a lost word only spoils a replay
	}
}

func (j *journal) storeElement(countWord, firstWord, index int, word uint64) {
	if j == nil || index >= maxJournalLength {
		return
	}
	j.store(firstWord+index, word)
	if uint64(index) >= j.load(countWord) {
		j.store(countWord, uint64(index+1))
	}
}

func (j *journal) beginCase(step int64) {
	for index := callsWord; index <= spanCountWord; index++ {
		j.store(index, 0)
	}
	j.store(caseCountWord, j.load(caseCountWord)+1)
	j.store(stepWord, uint64(step))
}

func packSpan(s Span) uint64 {
	return uint64(s.Start)<<(2*spanFieldBits) | uint64(s.End)<<spanFieldBits | uint64(s.Count+1)
}

// complete returns result with what the journal knows of its case.
func (j *journal) complete(result Result) Result {
	const mask = 1<<spanFieldBits - 1
	result.Step = int64(j.load(stepWord))
	result.Stateful = j.load(statefulWord) != 0
	result.Usage.Calls = int64(j.load(callsWord))
	result.Usage.Callee = j.load(calleeWord)
	result.Usage.InArgument = j.load(inArgumentWord) != 0
	result.Usage.Work = int64(j.load(workWord))
	for i := range int(j.load(choiceCountWord)) {
		result.Choices = append(result.Choices, j.load(firstChoiceWord+i))
	}
	for i := range int(j.load(spanCountWord)) {
		word := j.load(firstSpanWord + i)
		result.Spans = append(result.Spans, Span{int(word >> (2 * spanFieldBits)), int(word >> spanFieldBits & mask), int(word&mask) - 1})
	}
	return result
}
