weft_part(base SOURCES diagnostic.cpp source.cpp spelling.cpp PRIVATE fmt::fmt)
