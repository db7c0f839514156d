"""Where records keep their ids, answers and texts, and which answer belongs to which document."""
