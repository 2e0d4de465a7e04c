package buddhi

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"time"
)

const maxArrivals = 1000

// pacer prices an interruption from the asks of recent days.
type pacer struct {
	minute              uint16
	past                [][]byte
	today               []byte
	arrivals            int
	changed, firstOfDay bool
}

func newPacer(records [][]byte, day Day, clock time.Duration) *pacer {
	p := &pacer{minute: uint16(clock / time.Minute), past: records}
	header := binary.BigEndian.AppendUint32(nil, uint32(day))
	if n := len(records); n > 0 && slices.Equal(records[n-1][:4], header) {
		p.past, p.today = records[:n-1], slices.Clone(records[n-1])
	} else {
		p.today, p.firstOfDay = header, true
	}
	return p
}

func (p *pacer) hasPast() bool  { return len(p.past) > 0 }
func (p *pacer) record() []byte { return p.today }

func (p *pacer) observe(worth float64) {
	if len(p.today) <= 4*maxArrivals {
		p.today = binary.BigEndian.AppendUint16(binary.BigEndian.AppendUint16(p.today, p.minute), uint16(worth*math.MaxUint16))
		p.changed = true
	}
}

func (p *pacer) price(left int) (float64, string) {
	sum := 0.0
	for _, record := range p.past {
		var later []uint16
		for entry := range slices.Chunk(record[4:], 4) {
			if binary.BigEndian.Uint16(entry) > p.minute {
				later = append(later, binary.BigEndian.Uint16(entry[2:]))
			}
		}
		if slices.Sort(later); len(later) >= left {
			sum += float64(later[len(later)-left]) / math.MaxUint16
		}
	}
	return sum / float64(len(p.past)), fmt.Sprintf("%d left, paced by %d past days", left, len(p.past))
}
