"""`glassroom check`, and the commands that list its rules and devices."""

import argparse
from pathlib import Path

from ..common.files import write_output
from ..common.progress import show_progress
from ..reports import FORMATS, format_json, get_report_format
from .formatters import format_devices, print_result
from .options import Subparsers, add_command
from .streams import print_output
lazy from ..browser.process import prestart_process
lazy from ..checking.api import check
lazy from ..devices.listing import list_devices
lazy from ..reports.reference import build_reference, format_reference


def _parse_names(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _parse_threshold(text: str) -> tuple[str, str, float]:
    try:
        key, value = text.split("=")
        rule, name = key.split(".")
        return rule, name, float(value)
    except ValueError:
        raise argparse.ArgumentTypeError(f"'{text}' is not of the form RULE.NAME=NUMBER") from None


def add_commands(commands: Subparsers) -> None:
    summary = "Run pages, scripts or notebooks on virtual devices, and report findings."
    _add_check_options(add_command(commands, "check", summary, _run_check, FORMATS))

    parser = add_command(commands, "rules", "List the rules, or explain one.", _run_rules)
    parser.add_argument("id", nargs="?", help="a rule, or `all`")

    summary = "List the virtual devices, or write a page that captures a real one."
    parser = add_command(commands, "devices", summary, _run_devices)
    parser.add_argument("names", nargs="*", metavar="NAME", help="a device or a device file (default: all)")
    parser.add_argument("--capture", metavar="PAGE", help="write the page to this new .html file")


def _add_check_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "targets",
        nargs="+",
        metavar="TARGET",
        help=".html, .js, .ipynb, a directory, a URL or a saved recording",
    )
    parser.add_argument(
        "--device",
        action="append",
        default=[],
        metavar="NAME",
        help="a name, a device file or `all`; repeatable",
    )
    parser.add_argument("--frames", type=int, metavar="N", help="frames before the clock jumps (default: 10)")
    parser.add_argument("--pictures", metavar="DIR", help="write <device>.png here")
    parser.add_argument("--root", metavar="DIR", help="serve this directory, not the page's own")
    parser.add_argument(
        "--lose-context",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="test recovery from context loss",
    )
    for option, help_text in (("--select", "report only these"), ("--ignore", "never report these")):
        parser.add_argument(
            option,
            action="extend",
            type=_parse_names,
            metavar="RULE,...",
            help=f"{help_text}; `*` matches anything",
        )
    parser.add_argument(
        "--threshold",
        action="append",
        default=[],
        type=_parse_threshold,
        metavar="RULE.NAME=N",
        help="repeatable",
    )
    parser.add_argument("--baseline", metavar="FILE", help="known findings, which do not fail the check")
    parser.add_argument(
        "--update-baseline", action="store_true", help="write the current findings to the baseline"
    )
    parser.add_argument("--config", metavar="FILE", help="settings (default: the nearest pyproject.toml)")
    parser.add_argument(
        "--no-config", dest="config", action="store_false", default=None, help="read no settings"
    )
    parser.add_argument(
        "--save", metavar="FILE", help="save the recording, to be checked again with no browser"
    )
    parser.add_argument(
        "--report",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="also write a .html, .sarif, .xml (JUnit), .json or .txt report; repeatable",
    )


def _run_check(args: argparse.Namespace) -> int:
    formats = {path: get_report_format(path) for path in args.report}
    if not all(target.endswith(".glassroom") for target in args.targets):
        prestart_process()
    thresholds: dict[str, dict[str, float]] = {}
    for rule, name, value in args.threshold:
        thresholds.setdefault(rule, {})[name] = value
    with show_progress("programs") as progress:
        report = check(
            args.targets,
            devices=args.device,
            frames=args.frames,
            pictures=args.pictures,
            lose_context=args.lose_context,
            root=args.root,
            select=args.select,
            ignore=args.ignore or (),
            thresholds=thresholds,
            baseline=args.baseline,
            update_baseline=args.update_baseline,
            config=args.config,
            save=args.save,
            views="html" in (args.format, *formats.values()),
            progress=progress,
        )
    for path, format_ in formats.items():
        write_output(path, report.render(format_))
    print_output(report.render(args.format))
    return report.exit_code


def _run_rules(args: argparse.Namespace) -> int:
    rules = build_reference(args.id)
    print_output(format_json(rules) if args.format == "json" else format_reference(rules))
    return 0


def _run_devices(args: argparse.Namespace) -> int:
    print_result(list_devices(args.names, args.capture), args.format, format_devices)
    return 0
