"""The version of the package that the drop-in stands for."""

PACKAGE_VERSION = "1.1.2"
