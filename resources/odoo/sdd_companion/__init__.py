from . import companion, recorder

recorder.listen()
