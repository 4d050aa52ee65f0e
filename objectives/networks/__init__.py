"""The Keras model, its compiled programs, and training. Only workers import Keras and JAX."""
