	.data
table:	.word 1, 2, 3, 4
	.equ	STEP, 4
	.text
	.globl	sum
sum:	lui	a1, %hi(table)
	addi	a1, a1, %lo(table)
	li	a2, 4
1:	lw	t0, 0(a1)	# the next word
	add	a0, a0, t0
	addi	a1, a1, STEP
	addi	a2, a2, -1
	bnez	a2, 1b
	ret
