class Box:
    """A rectangle. It needs `a recent version <install.html#using-pip>`__."""


def area(shape):
    """Computed by https://geometry.example.edu/formulas.html."""
