"""How time and memory grow with four times the input, for the projects of support/growth.py."""

from measure import medians, peak_megabytes
from support import growth

# name -> what writes the project, and the larger size
SHAPES = {"pages that include one file of targets": (growth.shared_include, 2500),
          "pages with the targets in rst_epilog": (growth.shared_epilog, 2500),
          "fixable links in one paragraph": (growth.long_paragraph, 10_000),
          "pages of a renamed folder, with --since": (growth.renamed_folder, 20_000)}


def main(program, scratch):
    for name, (write, size) in SHAPES.items():
        commands = {}
        for count in (size // 4, size):
            top = scratch / f"{write.__name__}-{count}"
            commands[count] = ["env", "-C", top, program, "html", "--offline", *write(top, count)]
        seconds = medians(commands)
        for count, command in commands.items():
            print(f"{count:6,} {name:40} {seconds[count]:7.3f} s "
                  f"{seconds[count] / seconds[size // 4]:5.1f} times "
                  f"{peak_megabytes(command):6.0f} MB", flush=True)
