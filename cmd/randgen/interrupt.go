package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/randgen/randgen/internal/scratch"
)

func interruptible() (context.Context, context.CancelFunc) {
	return signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

// withScratch runs work with a temporary directory, and a context that ends on Ctrl-C.
func withScratch(work func(ctx context.Context, dir string) error) error {
	ctx, stop := interruptible()
	defer stop()
	dir, remove, err := scratch.New()
	if err != nil {
		return err
	}
	defer remove()
	if err := work(ctx, dir); !errors.Is(err, context.Canceled) {
		return err
	}
	return errors.New("interrupted")
}
