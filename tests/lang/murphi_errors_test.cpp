#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <string>
#include <utility>

#include "support/checking.h"
#include "support/random.h"
#include "support/random_murphi.h"

namespace weft::murphi {
namespace {

using testing::HasSubstr;

std::string errors_in(const std::string& text) {
  try {
    test::read_murphi(text);
    return "accepted";
  } catch (const InputError& error) {
    std::string all;
    for (const Diagnostic& each : error.errors())
      all += fmt::format("{}{}:{} {}", all.empty() ? "" : "\n", each.line, each.column, each.message);
    return all;
  }
}

struct Mistake {
  std::string text;
  std::string error;
};

TEST(MurphiErrors, Syntax) {
  for (const auto& [text, error] : std::initializer_list<Mistake>{
           {"", "0:0 the file holds no model"},
           {"var x: boolean;\nrule x = true; end", "2:8 '=' compares; did you mean ':=' to assign?"},
           {"rule x begin end", "1:8 expected '==>' after the guard, found the keyword 'begin'"},
           {"rule x and y ==> end", "1:8 expected '==>' after the guard, found 'and'; did you mean '&'?"},
           {"rule x => end", "1:8 Murphi has no '=>'; did you mean '==>'?"},
           {"var x: integer", "1:8 'integer' is not declared before this point; write a range, such as 0..7"},
           {"var x: boolean;\nrule begin x = true; end", "2:14 '=' compares; did you mean ':=' to assign?"},
           {"rule begin\n  x := 1\n  y := 2 end", "2:9 expected ';' between statements, found 'y'"},
           {"rule begin\nif x then\nendfor",
            "3:1 expected 'end' or 'endif' to close the 'if' of line 2, found the keyword 'endfor'"},
           {"rule begin\n\n",
            "1:11 expected 'end' or 'endrule' to close the 'rule' of line 1, found the end of the file"},
           {"invarient x",
            "1:1 expected a declaration, a procedure, a rule or a property, found 'invarient'; did you mean "
            "'invariant'?"},
           {"const N = 3;", "1:9 a declaration is written 'name: ...', not with '='"},
           {"var to: boolean", "1:5 expected a name, found the keyword 'to'"},
           {"procedure p(a: boolean, b: boolean);", "1:23 parameters are separated by ';', not ','"},
           {"invariant 1 < 2 < 3", "1:17 '<' cannot follow '<' without parentheses"},
           {"-- é\n/* é */ $", "2:9 unexpected character '$'"},
           {"// note", "1:1 a comment starts with '--', not '//'; a file is Murphi unless its name ends in .weft"},
           {"var x: boolean; /* open", "1:17 this comment has no closing '*/'"},
           {"rule \"open", "1:6 this string has no closing '\"'"},
           {"var caf\xe9: boolean", "1:8 unexpected byte 0xe9; save the file as UTF-8 text"},
           {"var x: real(4, 99)", "1:8 real numbers are not supported"},
           {"const N: 1.5", "1:10 real numbers are not supported"},
       }) {
    EXPECT_EQ(errors_in(text), error);
  }
}

TEST(MurphiErrors, NamesAndTypes) {
  const std::string declarations =
      "const K: 1; type S: scalarset(2); var count: 0..3; flag: boolean; s: S; r: record first: S end; a: array [S] of "
      "boolean; "
      "m: multiset [2] of S; procedure p(var v: 0..2); begin end; function f(): boolean; begin flag := true; return "
      "flag end;\n";
  for (const auto& [text, error] : std::initializer_list<Mistake>{
           {"invariant cuont = 0", "2:11 'cuont' is not declared before this point; did you mean 'count'?"},
           {"invariant r.frist = s", "2:13 'r' has no field 'frist'; did you mean 'first'?"},
           {"var flag: S", "2:5 'flag' is already declared, on line 1"},
           {"var x: count", "2:8 'count' is a variable or constant, but a type is expected here"},
           {"var x: 0..count", "2:11 expected a constant, but this is known only when the model runs"},
           {"var x: 3..K", "2:8 the range 3..1 is empty"},
           {"var x: 0..1 / 0", "2:11 this divides by zero"},
           {"invariant count", "2:11 expected a boolean, but this is of type 0..3"},
           {"invariant s < s",
            "2:11 expected a number (a scalarset has no order or arithmetic), but this is of type S"},
           {"invariant a[0]", "2:13 'a' is indexed by S, but this is of type integer"},
           {"invariant flag = 1", "2:11 the types boolean and integer do not go together"},
           {"invariant m = m", "2:11 multisets cannot be compared"},
           {"invariant m[0] = s", "2:13 expected a position in 'm', from choose, multisetcount or multisetremovepred"},
           {"invariant s = undefined",
            "2:15 'undefined' can only be assigned or passed; test for it with isundefined()"},
           {"invariant f()", "2:11 a property cannot call a function that can change the state"},
           {"rule K := 2 end", "2:6 cannot change 'K', which is a constant"},
           {"rule for i: S do i := s end end", "2:18 cannot change 'i', which is a loop variable"},
           {"rule count := flag end", "2:15 count is of type 0..3, but this is of type boolean"},
           {"rule p(count) end", "2:8 parameter v of p is 'var', so this must be of type 0..2, not 0..3"},
           {"rule p(1) end", "2:8 parameter v of p is 'var', but '1' is not a variable"},
           {"rule p() end", "2:6 'p' takes 1 argument, not 0"},
           {"rule return 1 end", "2:6 only a function can return a value"},
           {"ruleset i := 0 to count do end", "2:9 the bounds and step of a ruleset must be constant"},
           {"rule x := 1; y := 2 end",
            "2:6 'x' is not declared before this point\n2:14 'y' is not declared before this point"},
       }) {
    EXPECT_EQ(errors_in(declarations + text), error);
  }
}

TEST(MurphiErrors, InputPastALimitIsRefused) {
  EXPECT_THAT(errors_in("var a: array [0..4000000000] of boolean"), HasSubstr("limit of 512 KiB"));
  EXPECT_THAT(errors_in("var a, b: array [1..2000000] of boolean"), HasSubstr("limit of 512 KiB"));
  EXPECT_THAT(errors_in("var x: -1..0xffffffffffffffff"), HasSubstr("do not fit in 64 bits"));
  EXPECT_THAT(errors_in("const N: 18446744073709551616"), HasSubstr("does not fit in 64 bits"));
  EXPECT_THAT(errors_in("ruleset i: 0..99999; j: 0..99999 do rule begin end end"),
              HasSubstr("16777216 rule instances"));
  EXPECT_THAT(errors_in("invariant " + std::string(100'000, '(')), HasSubstr("deeper than the limit"));
}

RC_GTEST_PROP(MurphiErrors, ADamagedModelIsAcceptedOrRefusedAtAPlaceInIt, ()) {
  std::string text = test::random_murphi();
  const auto somewhere = [&] { return test::between(0, static_cast<int>(text.size()) - 1); };
  const std::string piece = text.substr(somewhere(), test::between(0, 12));
  text.replace(somewhere(), test::between(0, 12), piece);
  RC_LOG(text);
  RC_ASSERT(!errors_in(text).starts_with("0:"));
}

}  // namespace
}  // namespace weft::murphi
