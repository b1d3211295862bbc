#!/usr/bin/env bash
# linked.sh PREFIX: a static program that calls one feature holds no other feature's loops.
# shellcheck source=tests/project/common.sh
source "$SOURCE_DIR/tests/project/common.sh"

need nm
[[ $(uname) == Linux && -n $(find "$1" -name libgodwit.a) ]] || skip "this needs a static ELF library"

while read -r call expected; do
    cat >program.c <<END
#include <godwit/godwit.h>
int main(void) { void (*volatile call)(void) = (void (*)(void))$call; return !call || gw_context_create(0, 0); }
END
    compile_with_pkg_config "$1" program.c program
    # Every loop has a scalar form, named for its feature. `points` is the spatial hash.
    loops=$(nm program | sed -nE 's/.* [Tt] gw_([a-z]+)_.*scalar$/\1/p' | sort -u | xargs)
    [[ $loops == "$expected" ]] || fail "$call links the loops of '$loops', not of '$expected'"
done <<END
gw_astar_find_strided
gw_field_submit
gw_context_reserve
gw_context_warm_up
gw_neighbours_find neighbours points
gw_boids_step boids points
gw_ghosts_show reckon
gw_kalman_update kalman
gw_tilt_update tilt
gw_attitude_update attitude
gw_avoid_step avoid points
gw_crowd_step avoid points
gw_context_calibrate attitude avoid boids kalman points reckon tilt
END
