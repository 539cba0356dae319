# One step of a particle in a central field: a block of 40 instructions.
# $a0 points to its position, $a1 to its velocity and $a2 to the field's centre and strength. The time step is in $f12.

        lwc1    $f0, 0($a0)
        lwc1    $f1, 0($a2)
        sub.s   $f2, $f1, $f0
        mul.s   $f3, $f2, $f2
        lwc1    $f4, 4($a0)
        lwc1    $f5, 4($a2)
        sub.s   $f6, $f5, $f4
        madd.s  $f3, $f3, $f6, $f6
        lwc1    $f7, 8($a0)
        lwc1    $f8, 8($a2)
        sub.s   $f9, $f8, $f7
        madd.s  $f3, $f3, $f9, $f9
        lwc1    $f10, 12($a2)
        mul.s   $f10, $f10, $f12
        div.s   $f10, $f10, $f3         # the pull, over the square of the distance
        lwc1    $f11, 0($a1)
        madd.s  $f11, $f11, $f10, $f2
        swc1    $f11, 0($a1)
        madd.s  $f0, $f0, $f11, $f12
        swc1    $f0, 0($a0)
        lwc1    $f13, 4($a1)
        madd.s  $f13, $f13, $f10, $f6
        swc1    $f13, 4($a1)
        madd.s  $f4, $f4, $f13, $f12
        swc1    $f4, 4($a0)
        lwc1    $f14, 8($a1)
        madd.s  $f14, $f14, $f10, $f9
        swc1    $f14, 8($a1)
        madd.s  $f7, $f7, $f14, $f12
        swc1    $f7, 8($a0)
        lwc1    $f15, 12($a0)           # its age
        add.s   $f15, $f15, $f12
        swc1    $f15, 12($a0)
        lwc1    $f16, 12($a1)           # and how far it has cooled
        div.s   $f16, $f16, $f15
        swc1    $f16, 12($a1)
        lw      $t0, 16($a2)
        addiu   $t0, $t0, 1
        sw      $t0, 16($a2)
        addiu   $a0, $a0, 16
