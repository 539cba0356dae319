weft_part(base PRIVATE fmt::fmt)
