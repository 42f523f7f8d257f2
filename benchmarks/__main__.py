"""Every speed benchmark, as the table in docs/performance.md. It takes about 25 minutes.

python -m benchmarks SOCCERDATA_PYTHON UNDERSTATAPI_PYTHON
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import asking, loading, nights, reading, scale, serving


def main(soccerdata: str, understatapi: str) -> None:
    print("| Work | Shotbase | Baseline | It takes | Ratio |\n|---|---|---|---|---|")
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        home = loading.main(folder / "loading", soccerdata, understatapi)
        nights.main(folder / "nights")
        reading.main(home)
        asking.main(home)
        serving.main(home)
        scale.main(folder / "scale")


if __name__ == "__main__":
    main(*sys.argv[1:])
