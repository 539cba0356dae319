# Each sum waits for the load just before it. With both loads first, neither does.

	lw r1, 0(r0)
	lw r3, 4(r0)
	add r2, r1, r1
	add r4, r3, r3
