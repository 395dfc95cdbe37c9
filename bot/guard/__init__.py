"""Decides who may do what. Each verdict is a pure function of plan, person, time and policy."""
