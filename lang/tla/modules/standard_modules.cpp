#include "lang/tla/modules/standard_modules.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace weft::tla {
namespace {

// A body "primitive" is never evaluated: find_primitive() says what stands for it. Each module exports the same names
// as TLC's, since one more could clash with a name in a spec, and needs the same modules, which keeps TLC's order.
constexpr auto all_standard_modules = std::to_array<StandardModule>({
    {"Naturals", R"(
Nat == "primitive"
i + j == "primitive"
i - j == "primitive"
i * j == "primitive"
i ^ j == "primitive"
i \div j == "primitive"
i % j == "primitive"
i < j == "primitive"
i > j == "primitive"
i <= j == "primitive"
i >= j == "primitive"
i .. j == "primitive"
)",
     "Naturals Nat == { } a b , n :"},

    {"Integers", R"(
EXTENDS Naturals
Int == "primitive"
-. i == "primitive"
)",
     "Integers Naturals Int == { } a 0"},

    {"Reals", R"(
EXTENDS Integers
Real == "primitive"
Infinity == "primitive"
x / y == "primitive"
)",
     "Reals Integers Real == a b m : Infinity i ( ) r"},

    {"Sequences", R"(
LOCAL INSTANCE Naturals
Seq(set) == "primitive"
Len(sequence) == "primitive"
front \o back == "primitive"
Append(sequence, element) == "primitive"
Head(sequence) == "primitive"
Tail(sequence) == "primitive"
SubSeq(sequence, first, last) == "primitive"
SelectSeq(sequence, IsKept(_)) == "primitive"
)",
     "Sequences Naturals Seq ( S ) == { 1 n -> ] : Nat } Len s t i |-> Append , e Head Tail SubSeq m SelectSeq Test _ "
     "F 0"},

    {"FiniteSets", R"(
LOCAL INSTANCE Naturals
LOCAL INSTANCE Sequences
IsFiniteSet(set) == "primitive"
Cardinality(set) == "primitive"
)",
     "FiniteSets Naturals Sequences IsFiniteSet ( S ) == seq Seq : s n 1 Len ] Cardinality CS T { } 0 x"},

    {"Bags", R"(
EXTENDS TLC
LOCAL INSTANCE Naturals

LOCAL SumOfItems(function) == "primitive"
LOCAL Total(items, Weight(_)) == SumOfItems([item \in items |-> Weight(item)])

\* A configuration that replaces IsABag or CopiesIn leaves the other operators as they are.
LOCAL HasCounts(bag) == "primitive"
LOCAL Copies(item, bag) == IF item \in DOMAIN bag THEN bag[item] ELSE 0
LOCAL NoBag(bag) == Assert(FALSE, <<"this is not a bag, since not all of its counts are positive", bag>>)

EmptyBag == <<>>
IsABag(bag) == HasCounts(bag)
BagToSet(bag) == DOMAIN bag
SetToBag(set) == [item \in set |-> 1]
BagIn(item, bag) == Copies(item, bag) > 0
CopiesIn(item, bag) == Copies(item, bag)
BagCardinality(bag) == IF HasCounts(bag) THEN SumOfItems(bag) ELSE NoBag(bag)

left (+) right ==
  IF ~HasCounts(left) THEN NoBag(left)
  ELSE IF ~HasCounts(right) THEN NoBag(right)
  ELSE [item \in DOMAIN left \cup DOMAIN right |-> Copies(item, left) + Copies(item, right)]
left (-) right ==
  [item \in {kept \in DOMAIN left : left[kept] > Copies(kept, right)} |-> left[item] - Copies(item, right)]
\* The comparison with TRUE keeps an action from taking the quantifier apart.
left \sqsubseteq right == (\A item \in DOMAIN left : left[item] <= Copies(item, right)) = TRUE

BagUnion(bags) == [item \in UNION {DOMAIN bag : bag \in bags} |-> Total(bags, LAMBDA bag : Copies(item, bag))]
BagOfAll(Image(_), bag) ==
  [image \in {Image(item) : item \in DOMAIN bag} |->
     Total({item \in DOMAIN bag : Image(item) = image}, LAMBDA item : bag[item])]
SubBag(bag) ==
  LET RECURSIVE Within(_)
      Within(items) ==
        IF items = {} THEN {EmptyBag}
        ELSE LET one == CHOOSE any \in items : TRUE
                 others == Within(items \ {one})
             IN others \cup {(one :> copies) @@ other : copies \in 1..bag[one], other \in others}
  IN Within(DOMAIN bag)
)",
     "Bags TLC Naturals IsABag ( B ) == -> { n Nat : 0 } ] BagToSet SetToBag S e |-> 1 BagIn , EmptyBag B1 B2 d Sum f "
     "DSum elt BagUnion SubBag RemoveFromDom x y Combine BagSet i Biggest Range r s RSB BB BagOfAll F _ BagCardinality "
     "CopiesIn"},

    {"TLC", R"(
LOCAL INSTANCE Naturals
LOCAL INSTANCE Sequences
LOCAL INSTANCE FiniteSets
key :> value == "primitive"
preferred @@ other == "primitive"
Permutations(set) == "primitive"
SortSeq(sequence, Precedes(_, _)) == "primitive"
ToString(value) == "primitive"
Assert(condition, message) == "primitive"
Print(message, value) == "primitive"
PrintT(message) == "primitive"
RandomElement(set) == "primitive"
TLCGet(register) == "primitive"
TLCSet(register, value) == "primitive"
JavaTime == "primitive"
Any == "primitive"
TLCEval(value) == value
)",
     "TLC Naturals Sequences FiniteSets Print ( out , val ) == PrintT Assert v : JavaTime n Nat TLCGet i TLCSet d e x "
     "{ } |-> ] f g Permutations S -> w SortSeq s Op _ Perm p 1 Len j RandomElement Any ToString a b TLCEval"},

    {"TLCExt", R"(
LOCAL INSTANCE TLC
LOCAL INSTANCE Integers
AssertEq(left, right) == IF left = right THEN TRUE ELSE PrintT(left) /\ PrintT(right) /\ FALSE
TLCNoOp(value) == value
TLCCache(value, key) == value
TLCModelValue(name) == "primitive"
TLCGetOrDefault(register, default) == "primitive"
TLCGetAndSet(register, Combine(_, _), value, default) ==
  CHOOSE before \in {TLCGetOrDefault(register, default)} : TLCSet(register, Combine(before, value))
AssertError(message, expression) == "primitive"
Trace == "primitive"
CounterExample == "primitive"
ToTrace(counterexample) == "primitive"
TLCDefer(expression) == "primitive"
PickSuccessor(condition) == "primitive"
TLCFP(value) == "primitive"
TLCEvalDefinition(name) == "primitive"
)",
     "TLCExt TLC Integers AssertEq ( a , b ) == PrintT AssertError err exp FailsEval e : TLCError s Assert "
     "TLCGetOrDefault key defaultVal n TLCGetAndSet Op _ val oldVal v { } TLCSet Trace CounterExample ToTrace CE "
     "TLCModelValue str ToString TLCDefer expression TLCNoOp PickSuccessor bool TLCCache closure TLCFP var i Int "
     "TLCEvalDefinition definitionName"},

    {"Randomization", R"(
LOCAL INSTANCE Naturals
LOCAL INSTANCE FiniteSets
RandomSubset(size, set) == "primitive"
RandomSetOfSubsets(count, size, set) == "primitive"
TestRandomSetOfSubsets(count, size, set) == "primitive"
)",
     "Randomization Naturals FiniteSets RandomSubset ( k , S ) == T : Cardinality RandomSetOfSubsets n "
     "TestRandomSetOfSubsets i 1 5 |-> ]"},

    {"Json", R"(
LOCAL INSTANCE Sequences
LOCAL INSTANCE FiniteSets
LOCAL INSTANCE TLC
ToJson(value) == "primitive"
ToJsonArray(value) == "primitive"
ToJsonObject(value) == "primitive"
JsonSerialize(path, value) == "primitive"
JsonDeserialize(path) == "primitive"
ndJsonSerialize(path, value) == "primitive"
ndJsonDeserialize(path) == "primitive"
)",
     "Json Sequences FiniteSets TLC ( F , D ) == d ToString ] _ : { } ToJson value JsonSerialize JsonDeserialize val"},

    {"RealTime", R"(
EXTENDS Reals
VARIABLE now

RTBound(Action, state, earliest, latest) ==
  \EE waited :
    /\ waited = 0
    /\ [][waited' = IF ~<<Action>>_state /\ (ENABLED <<Action>>_state)' THEN waited + (now' - now) ELSE 0
         ]_<<waited, state, now>>
    /\ [](waited <= latest)
    /\ [][Action => waited >= earliest]_state

RTnow(state) ==
  LET Passes == now' \in {later \in Real : later > now} /\ UNCHANGED state
  IN now \in Real /\ [][Passes]_now /\ \A moment \in Real : WF_now(Passes /\ now' > moment)
)",
     "RealTime Reals now RTBound ( A , v D E ) == TNext t 0 Timer ] _ MaxTime MinTime : RTnow NowNext { r Real }"},

    {"Toolbox", R"(
LOCAL INSTANCE Naturals
LOCAL INSTANCE FiniteSets
LOCAL INSTANCE TLC
\* The configuration of a trace expression replaces this with the trace.
_TETrace == "primitive"
_TEPosition ==
  LET level == TLCGet("level")
      last == Cardinality(DOMAIN _TETrace)
  IN IF level >= last THEN last ELSE IF level > 0 THEN level ELSE 1
)",
     "Toolbox Naturals FiniteSets TLC _TETrace == f ( Nat { 0 } ) -> ] : _TETraceLength Cardinality _TEPosition TLCGet "
     "1"},

    {"TLAPS", R"(
\* Only proofs use these, and the names in proofs are not looked up.
SMT == TRUE
SMTT(seconds) == TRUE
Z3 == TRUE
Z3T(seconds) == TRUE
Zenon == TRUE
ZenonT(seconds) == TRUE
Isa == TRUE
IsaT(seconds) == TRUE
IsaM(method) == TRUE
PTL == TRUE
)",
     "TLAPS"},
});

}  // namespace

std::string StandardModule::path() const { return fmt::format("<standard>/{}.tla", name); }

std::shared_ptr<const Source> StandardModule::source() const {
  return std::make_shared<const Source>(path(), fmt::format("---- MODULE {} ----{}====\n", name, units));
}

std::span<const StandardModule> standard_modules() { return all_standard_modules; }

const StandardModule* find_standard_module(std::string_view name) {
  const auto* found = std::ranges::find(all_standard_modules, name, &StandardModule::name);
  return found == all_standard_modules.end() ? nullptr : found;
}

const StandardModule* as_standard(const syntax::Module& module) {
  const StandardModule* standard = find_standard_module(module.name.text());
  return standard != nullptr && module.name.source->path() == standard->path() ? standard : nullptr;
}

}  // namespace weft::tla
