// Classify reads a CSV file with the columns name, length, width and species.
// It prints the species, birch or willow, and the score of each leaf whose species is empty.
package main

import (
	"encoding/csv"
	"fmt"
	"log"
	"os"
	"slices"
	"strconv"

	"examples/classifier"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: classify FILE")
	}
	file, err := os.Open(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	reader := csv.NewReader(file)
	reader.FieldsPerRecord = 4
	rows, err := reader.ReadAll()
	if err != nil {
		log.Fatal(err)
	}
	var lengths, widths []int32
	var labels []bool
	var queries [][]string
	for _, row := range rows[min(len(rows), 1):] {
		if row[3] == "" {
			queries = append(queries, row)
			continue
		}
		lengths = append(lengths, parseSize(row[1]))
		widths = append(widths, parseSize(row[2]))
		labels = append(labels, row[3] == "willow")
	}
	slices.SortFunc(queries, slices.Compare)
	for _, row := range queries {
		score, species := classifier.Score(lengths, widths, labels, parseSize(row[1]), parseSize(row[2])), "birch"
		if score > 0 {
			species = "willow"
		}
		fmt.Printf("%s %s %.9f\n", row[0], species, score)
	}
}

func parseSize(text string) int32 {
	size, err := strconv.ParseInt(text, 10, 32)
	if err != nil {
		log.Fatal(err)
	}
	return int32(size)
}
