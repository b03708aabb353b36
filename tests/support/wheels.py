"""Makes small wheels. Copied into a project, this file is also that project's build backend."""

import zipfile
from pathlib import Path


def make_wheel(folder, name, files):
    about = f"{name}-0.dist-info"
    files = {**files, f"{about}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 0\n",
             f"{about}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"}
    files[f"{about}/RECORD"] = "".join(f"{each},,\n" for each in [*files, f"{about}/RECORD"])
    path = Path(folder) / f"{name}-0-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        for each, text in files.items():
            member = zipfile.ZipInfo(each)
            member.external_attr = 0o100755 << 16
            wheel.writestr(member, text)
    return str(path)


def build_wheel(folder, config_settings=None, metadata_directory=None):
    module, = Path("src").iterdir()
    return Path(make_wheel(folder, module.stem, {module.name: module.read_text()})).name
