#pragma once

// A function with the attribute [[WEFT_FOR_EACH_HOST]] is compiled for several widths of vectors, and the loader picks
// one. What it calls must be inlined to gain from that.
#ifdef __x86_64__
#define WEFT_FOR_EACH_HOST gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")
#else
#define WEFT_FOR_EACH_HOST
#endif
