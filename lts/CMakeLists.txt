weft_part(lts)
