from lstmsweep.storage import Results, StudyFolder


def print_study(results: Results, markdown: bool = False) -> None:
    print(results.state, results.folder.report_file)


def print_suite(folder: StudyFolder, studies: list[Results], scores: dict[str, float], markdown: bool = False) -> None:
    print(folder.report_file)


def print_list(studies: list[Results], errors: list[str]) -> None:
    for each in studies:
        print(each.summary.name, each.state)
