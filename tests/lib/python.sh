# shellcheck shell=bash
# A Python with the libraries of SciTS's users: asyncua as an OPC UA server, and pandas, Parquet and numpy to read results.

PYTHON=$CACHE/python-1

# Prints the path of that Python.
install_python() {
    [[ -d $PYTHON ]] || command -v micromamba >/dev/null ||
        die "no Python for the tests: set SCITS_PYTHON to one with asyncua, pandas and pyarrow, or install micromamba"
    install_once "$PYTHON" micromamba create --yes --no-rc --prefix ./env --override-channels --channel conda-forge \
        python=3.12 asyncua=2 pandas pyarrow numpy
    echo "$PYTHON/env/bin/python"
}
