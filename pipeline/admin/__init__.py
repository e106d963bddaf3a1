"""What an operator does with stored mail: retention, erasure, backup, evaluation and export."""
