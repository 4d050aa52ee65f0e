from lstmsweep.storage import Results


def report_page(results: Results) -> str:
    return ""


def dashboard_note(results: Results) -> str:
    return ""


def overall_page(name: str, studies: list[Results], scores: dict[str, float]) -> str:
    return ""
