"""What every task shares: settings, judges, the choice of messages, counts and signatures."""
