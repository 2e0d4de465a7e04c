package buddhi

import (
	"encoding/binary"
	"math"
	"slices"
)

// record is one day's asks in the order they came, in the form that a [Store] keeps:
//
//	header: version (1 byte), day (4), asks (4)
//	slots:  minute of the day (2), best confidence (2)
//
// A slot holds one ask until there are maxSlots of them. Then neighbours merge, and each
// holds twice as many, so a record stays small however busy the day.
type record []byte

const (
	recordVersion = 1
	headerSize    = 9
	slotSize      = 4
	maxSlots      = 512
)

type slot struct{ minute, best uint16 }

// Confidences are kept in steps of 1/fullScale, rounded down so that an equal ask reaches the bar.
const fullScale = math.MaxUint16

func newRecord(day Day) record {
	r := make(record, headerSize)
	r[0] = recordVersion
	binary.BigEndian.PutUint32(r[1:], uint32(day))
	return r
}

// readable is false for a damaged record, or one from another version.
func (r record) readable() bool {
	return len(r) >= headerSize && r[0] == recordVersion &&
		r.asks() > 0 && len(r) == headerSize+slotSize*(1+(r.asks()-1)/r.stride())
}

func (r record) day() Day   { return Day(int32(binary.BigEndian.Uint32(r[1:]))) }
func (r record) asks() int  { return int(int32(binary.BigEndian.Uint32(r[5:]))) }
func (r record) slots() int { return (len(r) - headerSize) / slotSize }

// stride gives the number of asks in a full slot.
func (r record) stride() int {
	stride := 1
	for (r.asks()-1)/stride >= maxSlots {
		stride *= 2
	}
	return stride
}

func (r record) slot(i int) slot {
	b := r[headerSize+i*slotSize:][:slotSize]
	return slot{binary.BigEndian.Uint16(b), binary.BigEndian.Uint16(b[2:])}
}

func (r record) setSlot(i int, s slot) {
	b := r[headerSize+i*slotSize:][:slotSize]
	binary.BigEndian.PutUint16(b, s.minute)
	binary.BigEndian.PutUint16(b[2:], s.best)
}

// add appends an ask. It writes to r, which must not be the store's copy.
func (r record) add(minute uint16, confidence float64) record {
	asks, stride := r.asks(), r.stride()
	if asks == math.MaxInt32 {
		return r
	}
	binary.BigEndian.PutUint32(r[5:], uint32(asks+1))
	if r.stride() > stride {
		for i := range maxSlots / 2 {
			r.setSlot(i, r.slot(2*i).merge(r.slot(2*i+1)))
		}
		r, stride = r[:headerSize+maxSlots/2*slotSize], r.stride()
	}
	s := slot{minute, uint16(confidence * fullScale)}
	if asks%stride > 0 {
		s = r.slot(r.slots() - 1).merge(s)
	} else {
		r = slices.Grow(r, slotSize)[:len(r)+slotSize]
	}
	r.setSlot(r.slots()-1, s)
	return r
}

func (s slot) merge(next slot) slot { return slot{next.minute, max(s.best, next.best)} }

// asksBy counts the asks that had come by a minute of the day.
func (r record) asksBy(minute uint16) int {
	slots := 0
	for i := range r.slots() {
		if r.slot(i).minute <= minute {
			slots++
		}
	}
	return min(r.asks(), slots*r.stride())
}
