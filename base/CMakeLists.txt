weft_part(base SOURCES diagnostic.cpp source.cpp PRIVATE fmt::fmt)
