"""Writes a syntax tree as weft text, with no more brackets than the table of operators asks for."""

import textwrap
from collections.abc import Iterable

from language import syntax as s
from language import types as t

LOOSEST_FIRST = ["~>", "until unless", "if", "implies", "or", "and", "not always eventually", "== != < <= > >= in"]
LOOSEST_FIRST += [".. ..<", "+ - | ++", "* / % &", "neg", "."]
LEVEL = {operator: level for level, operators in enumerate(LOOSEST_FIRST) for operator in operators.split()}
LEVEL["not in"] = LEVEL["in"]
GROUPS_LEFT = {"or", "and", "+", "-", "|", "++", "*", "/", "%", "&"}
FIELD_NAMES = "abcd"


def text(tree: s.Tree) -> str:
    return expression(tree) or pattern(tree) or statement(tree) or declaration(tree)


def files(program: s.Program, name: str) -> dict[str, str]:
    """The text of a model and of what it imports, by file name."""
    imported = {part.file: text(s.Program(part.declarations)) for part in program.all(s.Import)}
    return {name: text(program)} | imported


def level(tree: s.Tree) -> int:
    match tree:
        case s.Binary(operator) | s.Temporal(operator):
            return LEVEL[operator]
        case s.Unary("not"):
            return LEVEL["not"]
        case s.Unary("-"):
            return LEVEL["neg"]
        case s.Literal(int(value)) if value < 0:
            return LEVEL["neg"]
        case s.Is() | s.At(label=str()):
            return LEVEL["=="]
        case s.If() | s.Match():
            return LEVEL["if"]
    return LEVEL["."]


def operand(tree: s.Tree, least: int = LEVEL["implies"]) -> str:
    return text(tree) if level(tree) >= least else f"({text(tree)})"


def ends_open(tree: s.Tree) -> bool:
    """Whether it ends in an `always` or an `eventually`, which would take in an `and` that followed."""
    match tree:
        case s.Binary(operator, _, last):
            return level(last) >= LEVEL[operator] + (operator != "implies") and ends_open(last)
        case s.Unary("not", last):
            return level(last) >= LEVEL["not"] and ends_open(last)
    return isinstance(tree, s.Temporal) and len(tree.operands) == 1


def formula(tree: s.Tree, least: int = LEVEL["~>"]) -> str:
    return operand(tree, least if isinstance(tree, s.Temporal) else LEVEL["implies"])


def continued(left: str, operator: str, right: str) -> str:
    """A long line is broken after its operator, where the language lets it go on."""
    return f"{left} {operator}" + ("\n  " if len(left) > 40 else " ") + right


def listed(trees: Iterable[s.Tree]) -> str:
    return ", ".join(map(text, trees))


def bracketed(inside: str) -> str:
    return f"({inside})" if inside else ""


def after(prefix: str, tree: s.Tree | None) -> str:
    return prefix + operand(tree) if tree else ""


def words(*parts: str) -> str:
    return " ".join(part for part in parts if part)


def braces(lines: list[str]) -> str:
    if len(lines) <= 1 and all("\n" not in line and len(line) < 60 for line in lines):
        return words("{", *lines, "}")
    return "{\n" + textwrap.indent("\n".join(lines), "  ") + "\n}"


def parameters(pairs: Iterable[tuple[str, t.Type]]) -> str:
    return ", ".join(f"{name}: {type_text(kind)}" for name, kind in pairs)


def case_text(case: t.Case) -> str:
    first_ghost = len(case.fields) - case.ghosts
    names = [("ghost " if position >= first_ghost else "") + name for position, name in enumerate(FIELD_NAMES)]
    return case.name + bracketed(parameters(zip(names, case.fields)))


def head(keyword: str, name: str, index: t.Type | None) -> str:
    return f"{keyword} {name}" + (f"[me: {type_text(index)}]" if index else "")


def type_text(kind: t.Type) -> str:
    match kind:
        case _ if kind.name:
            return kind.name
        case t.Range(low, high):
            return f"{low}..{high}"
        case t.Record(fields):
            return f"({', '.join(map(type_text, fields))})"
        case t.Optional(t.Range(name="") | t.Array() as element):
            return f"({type_text(element)})?"
        case t.Optional(element):
            return f"{type_text(element)}?"
        case t.Array(index, element):
            return f"[{type_text(index)}]{type_text(element)}"
        case t.Set(element, 0):
            return f"set<{type_text(element)}>"
        case t.Set(element, capacity) | t.Bag(element, capacity) | t.Queue(element, capacity):
            return f"{type(kind).__name__.lower()}<{type_text(element)}, {capacity}>"
        case t.Mutex(fair=True):
            return "mutex(fair: true)"
        case t.Condvar(spurious=False):
            return "condvar(spurious: false)"
        case t.Semaphore(initial, at_most, fair):
            return f"semaphore({initial}, at_most: {at_most}, fair: {str(fair).lower()})"
    return type(kind).__name__.lower()


def expression(tree: s.Tree) -> str | None:
    match tree:
        case s.Name(name):
            return name
        case s.Literal(value):
            return str(value).lower()
        case s.Temporal(operator, (inner,)):
            return f"{operator} {operand(inner)}"
        case s.Temporal(operator, (left, right)):
            return continued(formula(left, LEVEL[operator] + 1), operator, formula(right, LEVEL[operator] + 1))
        case s.Binary("++", left, right):
            return continued(operand(left, LEVEL["++"]), "++", operand(right, LEVEL["++"] + 1))
        case s.Binary(operator, left, right):
            left_level = LEVEL["."] if ends_open(left) else LEVEL[operator] + (operator not in GROUPS_LEFT)
            right_level = LEVEL[operator] + (operator != "implies")
            gap = "" if operator.startswith("..") else " "
            return gap.join([operand(left, left_level), operator, operand(right, right_level)])
        case s.Unary("not", inner):
            return f"not {operand(inner, LEVEL['not'])}"
        case s.Unary("-", inner):
            return f"-{operand(inner, LEVEL['.'])}"
        case s.Unary(suffix, inner):
            return operand(inner, LEVEL["."]) + suffix
        case s.Field(whole, kind, position):
            return f"{operand(whole, LEVEL['.'])}.{FIELD_NAMES[position] if kind.name else position}"
        case s.Index(whole, _, index):
            return f"{operand(whole, LEVEL['.'])}[{text(index)}]"
        case s.Slice(whole, low, operator, high):
            return f"{operand(whole, LEVEL['.'])}[{text(s.Binary(operator, low, high))}]"
        case s.Old(inner):
            return f"old({text(inner)})"
        case s.Is(subject, wanted, negated):
            return f"{operand(subject, LEVEL['+'])} {'is not' if negated else 'is'} {text(wanted)}"
        case s.MakeCase(enum, case, fields, qualified):
            return f"{enum.name}." * qualified + enum.cases[case].name + bracketed(listed(fields))
        case s.MakeRecord(kind, fields, backwards=True):
            named = [f"{name}: {text(field)}" for name, field in zip(FIELD_NAMES, fields)]
            return f"{kind.name}({', '.join(reversed(named))})"
        case s.MakeRecord(kind, fields):
            return f"{kind.name}({listed(fields)})"
        case s.Listing(kind, elements):
            inside = text(elements) if isinstance(elements, s.Generator) else listed(elements)
            return f"[{inside}]" if isinstance(kind, t.Array | t.Queue) else f"{{{inside}}}"
        case s.Every(kind):
            return type_text(kind)
        case s.Clause(name, domain, condition):
            return f"{name} in {operand(domain, LEVEL['..'])}{after(' if ', condition)}"
        case s.Generator(element, clauses):
            return " for ".join([formula(element), *map(text, clauses)])
        case s.Fold(function, over, key):
            return f"{function}({text(over)}{after(' by ', key)})"
        case s.Call(function, arguments, names) if names:
            return f"{function}({', '.join(f'{name}: {text(value)}' for name, value in zip(names, arguments))})"
        case s.Call(function, arguments) | s.Builtin(function, arguments):
            return f"{function}({listed(arguments)})"
        case s.Method(receiver, name, arguments, orders):
            return f"{text(receiver)}.{name}({', '.join([*map(text, arguments), *orders])})"
        case s.Instance(name, index):
            return f"{name}[{text(index)}]" if index else name
        case s.Member(owner, name):
            return f"{text(owner)}.{name}"
        case s.At(thread, label):
            return f"{text(thread)} at {label}" if label else f"{text(thread)}.done"
        case s.InFlight(ends):
            return f"in_flight({listed(ends)})"
    return None


def pattern(tree: s.Tree) -> str | None:
    match tree:
        case s.SomePattern(inner):
            return f"some({text(inner)})"
        case s.TuplePattern(parts):
            return f"({listed(parts)})"
        case s.CasePattern(enum, case, parts):
            return enum.cases[case].name + bracketed(listed(parts))
        case s.EitherPattern(left, right):
            return f"{text(left)} | {text(right)}"
    return None


def statement(tree: s.Tree) -> str | None:
    match tree:
        case s.Block(statements):
            # A line that starts with a minus is refused as a slip.
            return braces([f"({line})" if line.startswith("-") else line for line in map(text, statements)])
        case s.If(condition, then, s.Block((s.If() as chained,))):
            return f"if {operand(condition)} {text(then)} else {text(chained)}"
        case s.If(condition, then, otherwise):
            return f"if {operand(condition)} {text(then)}{after(' else ', otherwise)}"
        case s.Match(subject, arms):
            return f"match {operand(subject)} {braces([text(arm) for arm in arms])}"
        case s.Arm(wanted, guard, body):
            return f"{text(wanted)}{after(' if ', guard)} => {text(body)}"
        case s.Let(names, value, kind):
            return f"let {text(names)}{f': {type_text(kind)}' if kind else ''} = {text(value)}"
        case s.Var(name, kind, initial, annotated):
            return f"var {name}{f': {type_text(kind)}' if annotated else ''}{after(' = ', initial)}"
        case s.Assign(place, value, operator):
            return f"{text(place)} {operator}= {text(value)}"
        case s.For(clause, body):
            return f"for {text(clause)} {text(body)}"
        case s.While(test, body):
            return f"{after('while ', test) or 'loop'} {text(body)}"
        case s.Jump(keyword, result):
            return keyword + after(" ", result)
        case s.Assert(name, condition):
            return f"assert {name}: {text(condition)}"
        case s.Choose(clause):
            return f"choose {text(clause)}"
        case s.Await(condition):
            # `await` can name a variable, so a bracket after it would start an index.
            return f"await ({line})" if (line := text(condition)).startswith("[") else f"await {line}"
        case s.Send(message, receiver):
            return f"send {text(message)} to {text(receiver)}"
        case s.Broadcast(message, node, others):
            return f"broadcast {text(message)} to {'other ' * others}{node}"
        case s.Atomic(body):
            return f"atomic {text(body)}"
        case s.Labelled(label, inner):
            return f"@{label} {text(inner)}"
        case s.Locked(mutex, body):
            return f"lock {text(mutex)} {text(body)}"
        case s.Fence(order):
            return f"fence({order})"
        case s.Invoke(operation, arguments):
            return f"invoke {operation}({listed(arguments)})"
        case s.Respond(result):
            return "respond" + after(" ", result)
    return None


def declaration(tree: s.Tree) -> str:
    match tree:
        case s.Program(declarations):
            return "".join(text(part) + "\n" for part in declarations)
        case s.TypeDeclaration(t.Range(low, high, name)):
            return f"type {name} = {low}..<{high + 1}"
        case s.TypeDeclaration(t.Symmetric(size, name)):
            return f"type {name} = symmetric({size})"
        case s.TypeDeclaration(t.Enum(cases, name)):
            return f"enum {name} {{ {', '.join(map(case_text, cases))} }}"
        case s.TypeDeclaration(t.Record(fields, name)):
            return f"struct {name} {{ {parameters(zip(FIELD_NAMES, fields))} }}"
        case s.Constant(name, value, annotation, keyword):
            return f"{keyword} {name}{f': {type_text(annotation)}' if annotation else ''} = {text(value)}"
        case s.Variable(name, kind, initial, qualifier):
            return words(qualifier, f"var {name}: {type_text(kind)}", after("= ", initial))
        case s.Function(name, pairs, result, body, operation):
            signature = words(f"fn {name}({parameters(pairs)})", f"-> {type_text(result)}" if result else "")
            return words(signature, operation and f"implements {operation}", text(body))
        case s.Rule(name, pairs, guard, body, fairness):
            return words(fairness, "rule", name + bracketed(parameters(pairs)), after("when ", guard), text(body))
        case s.Init(pairs, guard, body):
            return words("init" + bracketed(parameters(pairs)), after("when ", guard), text(body))
        case s.Handler(message, sender, guard, body, fairness):
            return words(fairness, "on", text(message), after("from ", sender), after("when ", guard), text(body))
        case s.Node(name, index, members, crashes, restarts):
            clause = f"crashes(at_most: {crashes}, restart: {str(restarts).lower()})" if crashes else ""
            return words(head("node", name, index), clause, braces([text(member) for member in members]))
        case s.Network(messages, order, capacity, options):
            settings = [f"capacity: {capacity}", *(f"{option}: true" for option in options)] if capacity else []
            lines = [f"message {case_text(case)}" for case in messages.cases]
            return "\n".join([*lines, f"network {order}{bracketed(', '.join(settings))}"])
        case s.Thread(name, index, body):
            return f"{head('thread', name, index)} {text(body)}"
        case s.Memory(model, bound):
            setting = f"{'history' if model == 'release_acquire' else 'buffer'}: {bound}" if bound else ""
            return f"memory {model}{bracketed(setting)}"
        case s.Property(form, name, goal, trigger, pairs):
            title = name + bracketed(parameters(pairs))
            if form in ("invariant", "final", "reachable", "possible", "step", "liveness"):
                return f"{form} {title}: {text(goal)}"
            return words(f"liveness {title}:", after("", trigger), form, operand(goal))
        case s.Spec(name, members):
            return f"spec {name} {braces([text(member) for member in members])}"
        case s.Refines(name, mapping):
            return f"refines {name} {braces([text(line) for line in mapping])}"
        case s.Linearizable(name):
            return f"linearizable {name}"
        case s.Constraint(condition):
            return f"constraint {text(condition)}"
        case s.Override(inner):
            return f"override {text(inner)}"
        case s.Import(file):
            return f'import "{file}"'
        case s.Amendment(line):
            return line
        case s.Variant(name, declarations):
            return f"variant {name} {braces([text(part) for part in declarations])}"
    raise ValueError(f"cannot write {tree}")
