from ifthen.cli import start

start()
