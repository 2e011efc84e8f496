"""Exact and ball arithmetic on matrices, and on polynomials with matrix coefficients."""
