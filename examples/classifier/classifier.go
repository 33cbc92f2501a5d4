// Package classifier tells two species apart by the length and the width of a leaf.
// It assigns a leaf to the species whose average leaf is nearer, after scaling each feature by its range.
//
// Nobody knows the right score for a leaf, so the directives state how scores relate to each other.
// There is a planted bug, which no real leaf triggers. docs/metamorphic.md shows three ways to find it.
package classifier

import "slices"

//go:generate go run ../../cmd/randgen -stubs=false

// Score is positive if a leaf is nearer to the training leaves that are labelled true, and negative if it is nearer to the others.
//
//randgen:require len(lengths) == len(labels) && len(widths) == len(labels)
//randgen:metamorphic permute lengths widths labels
//randgen:metamorphic multiply lengths length
//randgen:metamorphic add widths width
//randgen:metamorphic invert labels flips
func Score(lengths, widths []int32, labels []bool, length, width int32) float64 {
	return scoreFeature(lengths, labels, length) + scoreFeature(widths, labels, width)
}

// scoreFeature returns the squared distance of value from the mean of the false class, less that from the mean of the true class.
//
//randgen:require len(values) == len(labels)
//randgen:metamorphic add value: !isSeparated(values, labels) || result > old(result)
//randgen:metamorphic invert values value
//randgen:metamorphic add values value
//randgen:metamorphic multiply values value
func scoreFeature(values []int32, labels []bool, value int32) float64 {
	var positives, negatives []int32
	for i, label := range labels {
		if label {
			positives = append(positives, values[i])
		} else {
			negatives = append(negatives, values[i])
		}
	}
	scale := measureRange(values)
	if len(positives) == 0 || len(negatives) == 0 || scale == 0 {
		return 0
	}
	positive, negative := computeMean(positives), computeMean(negatives)
	midpoint := (positive + negative) / 2
	return 2 * (positive - negative) * (float64(value) - midpoint) / (scale * scale)
}

// isSeparated reports whether both classes occur, and every value that is labelled true is above every other.
func isSeparated(values []int32, labels []bool) bool {
	for i := range labels {
		for j := range labels {
			if labels[i] && !labels[j] && values[i] <= values[j] {
				return false
			}
		}
	}
	return slices.Contains(labels, true) && slices.Contains(labels, false)
}

// measureRange returns the difference between the greatest value and the least.
//
//randgen:ensure len(values) < 2 || result >= float64(values[1])-float64(values[0])
//randgen:metamorphic permute values
//randgen:metamorphic include values grows
//randgen:metamorphic multiply values scales
func measureRange(values []int32) float64 {
	if len(values) == 0 {
		return 0
	}
	least, greatest := values[0], int32(0)
	for _, value := range values {
		least, greatest = min(least, value), max(greatest, value)
	}
	return float64(greatest) - float64(least)
}

// computeMean returns the arithmetic mean, or zero for no values.
//
//randgen:metamorphic permute values
//randgen:metamorphic add values shifts
//randgen:metamorphic multiply values scales
func computeMean(values []int32) float64 {
	sum := 0.0
	for _, value := range values {
		sum += float64(value)
	}
	return sum / float64(max(len(values), 1))
}
