"""What a result means: where credit was lost, whether systems differ, what got worse."""
