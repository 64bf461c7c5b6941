from concolor.main import main

main()
