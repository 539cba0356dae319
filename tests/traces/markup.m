-- Names that are syntax in HTML, XML, DOT and Mermaid: </script><img src=x> <!-- ]]>
var x: 0..2;
startstate "</script><b id=injected>" x := 0 end;
rule "a\"; b -> c &amp; <i>#35;%%{x}" x < 2 ==> x := x + 1; put "</td><img src=x>" end;
invariant "<u>small</u> & $$x$$" x < 2
