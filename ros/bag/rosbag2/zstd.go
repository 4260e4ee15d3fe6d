package rosbag2

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/klauspost/compress/zstd"

	"gridstar/ros/bag"
)

// Limits on zstd, in bytes.
const (
	// MaxWindowSize is the most history that a stream may need: that of zstd's highest level.
	MaxWindowSize = 128 << 20
	// A file may at no point have expanded to more than FreeExpansion plus MaxExpansionRatio times what was read of it.
	FreeExpansion     = 1 << 30
	MaxExpansionRatio = 1000
)

// newDecoder returns a decoder that starts no goroutine, and so need not be closed.
func newDecoder() *zstd.Decoder {
	decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), // the options are valid
		zstd.WithDecoderMaxWindow(MaxWindowSize), zstd.WithDecoderMaxMemory(bag.MaxMessageSize))
	return decoder
}

// namingLimit turns the decoder's refusal of a size into a [bag.ErrLimit].
func namingLimit(err error) error {
	if errors.Is(err, zstd.ErrDecoderSizeExceeded) || errors.Is(err, zstd.ErrWindowSizeExceeded) {
		return fmt.Errorf("zstd data is %w of %d MiB for a message or %d MiB for a window", bag.ErrLimit, bag.MaxMessageSize>>20, MaxWindowSize>>20)
	}
	return err
}

var messageDecoder = sync.OnceValue(newDecoder)

// expandMessage expands a message if it is zstd. No CDR starts as that does, so a bag needs no metadata to say so.
func expandMessage(data []byte) ([]byte, error) {
	if !bytes.HasPrefix(data, []byte(zstdMagic)) {
		return data, nil
	}
	data, err := messageDecoder().DecodeAll(data, nil)
	return data, namingLimit(err)
}

// expandFile returns a temporary file with what a zstd file holds, or as much as it does if it is cut off.
func (b *Bag) expandFile(ctx context.Context, file *io.SectionReader) (_ *io.SectionReader, losses []string, err error) {
	spool, err := os.CreateTemp("", "gridstar-*")
	if err != nil {
		return nil, nil, spoolError(err)
	}
	b.closers = append(b.closers, spool)
	if err := os.Remove(spool.Name()); err != nil { // now no exit can leave it behind
		return nil, nil, spoolError(err)
	}
	size, err := expand(ctx, spool, file, FreeExpansion)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		losses, err = []string{fmt.Sprintf("the compressed file is cut off: all after its first %d expanded bytes is lost", size)}, nil
	}
	return io.NewSectionReader(spool, 0, size), losses, err
}

func spoolError(err error) error {
	return fmt.Errorf("it cannot be expanded into a temporary file: %w; set TMPDIR to a folder with room for the whole bag", err)
}

// expand writes what a compressed storage file holds. Beyond the free bytes, [MaxExpansionRatio] applies.
func expand(ctx context.Context, to io.Writer, file *io.SectionReader, free int64) (size int64, err error) {
	decoder := newDecoder()
	if err := decoder.Reset(bufio.NewReader(file)); err != nil {
		return 0, err
	}
	block := make([]byte, 1<<18)
	for ctx.Err() == nil {
		n, readErr := decoder.Read(block)
		if size == 0 && n >= len(sqliteMagic) && magicIn(block[:len(sqliteMagic)]) == "" {
			return 0, fmt.Errorf("once expanded, %w", errNotStorage)
		}
		size += int64(n)
		consumed, _ := file.Seek(0, io.SeekCurrent) // cannot fail
		if size > free+MaxExpansionRatio*consumed {
			return 0, fmt.Errorf("the file's expansion is %w of %d MiB plus %d times its size; expand it with zstd -d", bag.ErrLimit, free>>20, MaxExpansionRatio)
		}
		if _, err := to.Write(block[:n]); err != nil {
			return 0, spoolError(err)
		}
		if errors.Is(readErr, io.EOF) {
			return size, nil
		}
		if readErr != nil {
			return size, fmt.Errorf("the compressed file cannot be read: %w", namingLimit(readErr))
		}
	}
	return 0, ctx.Err()
}
