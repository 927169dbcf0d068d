#include "stdafx.h"

int main() {}
