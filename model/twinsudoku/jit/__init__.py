"""How kernels are compiled and cached. All use of Numba's private API is here."""
