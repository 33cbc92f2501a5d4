// Simulate reads a CSV file with the columns arrival and duration, and prints the mean wait.
package main

import (
	"encoding/csv"
	"flag"
	"fmt"
	"log"
	"os"
	"strconv"

	"examples/queue"
)

func main() {
	log.SetFlags(0)
	serverCount := flag.Int("servers", 2, "the number of servers")
	isRandom := flag.Bool("random", false, "treat each duration as the mean of a random one")
	if flag.Parse(); flag.NArg() != 1 || *serverCount < 1 {
		log.Fatal("usage: simulate [-servers N] [-random] FILE")
	}
	file, err := os.Open(flag.Arg(0))
	if err != nil {
		log.Fatal(err)
	}
	reader := csv.NewReader(file)
	reader.FieldsPerRecord = 2
	rows, err := reader.ReadAll()
	if err != nil {
		log.Fatal(err)
	}
	var arrivals, durations []int32
	for _, row := range rows[min(len(rows), 1):] {
		duration := parseSeconds(row[1])
		if *isRandom {
			duration = int32(queue.DrawDuration(float64(duration)))
		}
		arrivals, durations = append(arrivals, parseSeconds(row[0])), append(durations, duration)
	}
	fmt.Printf("%.6f\n", queue.MeanWait(arrivals, durations, *serverCount))
}

func parseSeconds(text string) int32 {
	seconds, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		log.Fatal(err)
	}
	return int32(seconds)
}
