"""Prints Markdown tables, a row at a time."""


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*titles: str) -> None:
    row(*titles)
    print("|---" * len(titles) + "|")


def at_least(ratio: float, target: float) -> tuple[str, str]:
    return f"{ratio:.2f}", f"at least {target:g}: {'met' if ratio >= target else 'missed'}"


def at_most(ratio: float, target: float) -> tuple[str, str]:
    return f"{ratio:.2f}", f"at most {target:g}: {'met' if ratio <= target else 'missed'}"
