// Package sim is a seeded, deterministic simulator, and has nothing but tests. It drives the real client, planner,
// reconciler, safety floor and store on a virtual clock, through kills and faults, and judges each run from outside.
//
//	go test -run TestSimulation ./test/sim                            # seeds 1 to 200
//	BUDDHI_SIM_SEEDS=1-10000 go test -run TestSimulation ./test/sim   # others
//	BUDDHI_SIM_SEEDS=42 go test -run TestSimulation ./test/sim -v     # one, with all that happened
package sim
