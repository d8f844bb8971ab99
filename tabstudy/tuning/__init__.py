"""Search the candidates, choose the winner, and say how good it is."""
