#include <iostream>
int read[1001];
int main(){std::ios::sync_with_stdio(false);std::cin>>read[0]>>read[1];std::cout<<read[0]+read[1]<<"\n";}
