"""The voice match: signal processing that moves synthetic speech toward a recorded speaker."""
