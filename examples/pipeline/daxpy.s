# y[i] += a * x[i] for 250 single-precision elements, with x in $a0, y in $a1 and a in $f0.

        addiu   $a2, $a0, 1000
loop:   lwc1    $f2, 0($a0)
        lwc1    $f4, 0($a1)
        madd.s  $f4, $f4, $f0, $f2
        swc1    $f4, 0($a1)
        addiu   $a0, $a0, 4
        addiu   $a1, $a1, 4
        bne     $a0, $a2, loop
